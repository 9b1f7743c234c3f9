"""The pretrained photo network: a frozen encoder that turns a photo into features."""
