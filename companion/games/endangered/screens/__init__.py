"""What the OLED and a seat's page show, made from the view."""
