"""iPhones, iPads and simulators, through WebDriverAgent."""
