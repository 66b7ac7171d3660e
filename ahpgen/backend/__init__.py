"""What every target needs, decided once."""
