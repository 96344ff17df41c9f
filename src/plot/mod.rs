//! Curves, contours and axes, as widgets.
