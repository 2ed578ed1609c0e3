"""The public side: the observer API, the images and the observer page."""
