//! The words and letters by which courses say what a question is. A kind, field or ask that does not exist is passed over.

/// A kind, and phrases any of which names it. The first that fits wins.
pub(super) const KINDS: &[(&str, &[&str])] = &[
    ("taylor", &["taylor", "maclaurin", "linear approximation", "quadratic approximation"]),
    ("nesterov", &["nesterov"]),
    ("adam", &["adam"]),
    ("rmsprop", &["rmsprop"]),
    ("adagrad", &["adagrad"]),
    ("conjugate", &["conjugate"]),
    ("coordinate", &["coordinate descent"]),
    ("backtracking", &["backtracking", "armijo"]),
    ("exact-search", &["exact line search", "exact search", "exact linesearch"]),
    ("momentum", &["momentum", "heavy ball"]),
    ("newton", &["newton"]),
    ("direction", &["descent direction", "descent directions", "directional derivative", "direction of steepest"]),
];

/// These name a kind only where no run is described.
pub(super) const KINDS_WITHOUT_STEPS: &[(&str, &[&str])] = &[
    (
        "safe-rate",
        &["converge", "converges", "convergence", "diverge", "diverges", "learning rate", "step size", "stable"],
    ),
    ("descent", &["descent", "ascent"]),
    ("critical", &["critical points", "stationary points", "extrema", "minima"]),
    ("classify", &["classify", "saddle", "definite", "semidefinite", "definiteness"]),
    ("convexity", &["convex", "concave", "convexity"]),
    ("hessian", &["hessian", "second derivative"]),
    ("critical", &["critical", "stationary"]),
    ("gradient", &["gradient", "derivative", "derivatives", "differentiate"]),
    ("critical", &["minimise", "minimize", "minimum", "maximise", "maximize", "maximum"]),
];

/// An ask, and phrases any of which chooses it.
pub(super) const ASKS: &[(&str, &[&str])] = &[
    ("best", &["optimal", "best", "fastest"]),
    ("range", &["for which", "for what"]),
    ("definiteness", &["definite", "semidefinite", "definiteness"]),
    ("eigenvalues", &["eigenvalues"]),
    ("determinant", &["determinant"]),
    ("condition", &["condition number"]),
    ("count", &["how many"]),
    ("steps", &["how many"]),
    ("steepest", &["direction of steepest descent"]),
    ("steepest-ascent", &["direction of steepest ascent"]),
    ("slope", &["directional derivative"]),
    ("update", &["update rule", "update formula", "update equation"]),
    ("value", &["minimum value", "least value", "function value", "objective value"]),
];

/// These ask about rates, even where a run is described.
pub(super) const CHOOSING_A_RATE: &[&str] = &["for which", "for what", "optimal", "largest", "range"];

/// How the words begin that change a problem, and the kinds that work that way as they are.
pub(super) const CONDITIONS: &[(&[&str], &[&str])] = &[
    (&["halv", "shrink", "shrunk", "reduced", "multiplied", "divided"], &["backtracking"]),
    (&["decay"], &["rmsprop", "adam"]),
    (&["doubled", "diminish", "schedule", "anneal", "normali", "unit", "clip", "project", "damped"], &[]),
    (&["stochastic", "sgd", "batch", "minibatch", "regulari", "penalt", "constrain", "subject", "without"], &[]),
];

/// A field, the names that label its value, and the words that come shortly before it.
type Cue = (&'static str, &'static [&'static str], &'static [&'static str]);

pub(super) const RATE: Cue =
    ("rate", &["alpha", "eta", "lr", "alphat", "etat", "alphak", "etak"], &["rate", "size", "stepsize", "length"]);

pub(super) const FIELDS: &[Cue] = &[
    RATE,
    ("beta", &["beta", "beta1"], &["momentum", "decay"]),
    ("beta2", &["beta2"], &[]),
    ("epsilon", &["epsilon", "eps"], &[]),
    ("tol", &[], &["tolerance"]),
    ("ridge", &["lambda"], &["ridge"]),
    ("shrink", &["rho", "tau"], &["shrink", "factor"]),
    ("armijo", &["c", "c1"], &[]),
    ("order", &[], &["order", "degree"]),
    ("directions", &["d", "p"], &["direction", "along"]),
    ("eigenvalues", &[], &["eigenvalues"]),
    ("matrix", &["H", "A"], &["matrix"]),
    ("x", &["X"], &[]),
    ("y", &["y"], &["labels", "targets"]),
    ("start", &[], POINT_WORDS),
    ("at", &[], POINT_WORDS),
];

const POINT_WORDS: &[&str] =
    &["from", "start", "starting", "starts", "initial", "initialised", "initialized", "at", "about", "around", "point"];

/// The words that follow a count of steps.
pub(super) const STEP_WORDS: [&str; 8] =
    ["iteration", "iterations", "step", "steps", "update", "updates", "iterate", "iterates"];

/// The words for 1, 2 and so on.
pub(super) const COUNTS: [&[&str]; 10] = [
    &["one", "single", "first", "1st", "next"],
    &["two", "second", "2nd"],
    &["three", "third", "3rd"],
    &["four", "fourth", "4th"],
    &["five", "fifth"],
    &["six"],
    &["seven"],
    &["eight"],
    &["nine"],
    &["ten"],
];
