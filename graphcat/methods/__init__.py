"""The methods. Each owns its fit, and none knows the others."""
