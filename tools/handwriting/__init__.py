"""Made-up handwriting for the digit reader to learn from: digit forms, sloppy hands and scribbles."""
