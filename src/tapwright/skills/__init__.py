"""Skills: named lists of actions with parameters, which replay with no model."""
