"""The file of the pretrained photo network: where it is kept, and how it gets there."""
