package bt

const Success = "their bt"
