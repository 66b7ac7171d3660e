"""What every target needs, decided once. It reads the IR and knows no single language."""
