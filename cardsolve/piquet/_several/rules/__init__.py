"""The plain rules for several seats, which every kernel is tested against."""
