"""What every page shares: serving, guarding, drawings as SVG, art and type."""
