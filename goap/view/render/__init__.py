"""Drawing in screen pixels: colours, fonts, pictures, and the marks that arcade draws."""
