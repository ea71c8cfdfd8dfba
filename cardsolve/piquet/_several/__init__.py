"""The beliefs and the searches of Piquet Normand and Voleur."""
