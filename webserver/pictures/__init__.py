"""One module for each picture. The same SVG goes into the page and into the saved file."""
