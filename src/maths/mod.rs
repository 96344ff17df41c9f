//! Numbers, notation, formulas and their derivatives.
