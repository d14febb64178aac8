package time

const Second = "their time"
