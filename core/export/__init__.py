"""Taking work out of LayerLab: as models, as spreadsheets, and as Python that runs without it."""
