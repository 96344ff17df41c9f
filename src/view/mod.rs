//! Text and tables tagged by role, shared by the screens and the shell.
