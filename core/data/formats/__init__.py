"""Data as courses publish it: in pairs of files, in zips, as arrays, or as tables of pixels."""
