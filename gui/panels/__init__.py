"""One panel for each area of the window. Panels talk to the document, never to each other."""
