"""The kernels of Normand and Voleur: drawing hidden hands, counting them, and playing them out."""
