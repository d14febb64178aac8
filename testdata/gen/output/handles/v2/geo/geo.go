package geo

const Version = 2
