//! The known mistakes. Each kind lists those it can make, and makes one when the sheet asks for it.

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Slip {
    PlusSign,
    NoRate,
    StaleGradient,
    TooFewSteps,
    TooManySteps,
    InPlace,
    ValueForSlope,
    JumpedToMinimum,
    FixedRate,
    CounterOff,
    PointForValue,
    PowerRule,
    ChainRule,
    NotInverted,
    RootFinding,
    DiagonalOnly,
    NoMomentum,
    LookAhead,
    NoShrink,
    AnyDecrease,
    OneOverC,
    CoefficientForCurvature,
    SmallestCurvature,
    ClosedEnd,
    MissedPoint,
    ExtraPoint,
    MinMaxSwapped,
    FlatMeansMinimum,
    SingularDecided,
    SignFlipped,
    LevelAsDescent,
    NoFactorial,
    OrderTooLow,
    NoFactorTwo,
}

impl Slip {
    /// How many ways there are to make it: a counter can be off in either direction.
    pub fn versions(self) -> usize {
        match self {
            Self::SingularDecided | Self::ClosedEnd => 3,
            Self::CounterOff | Self::StaleGradient => 2,
            _ => 1,
        }
    }

    /// The mistake in a few words, for lists.
    pub fn title(self) -> &'static str {
        match self {
            Self::PlusSign => "adding the step instead of subtracting it",
            Self::NoRate => "leaving out the rate",
            Self::StaleGradient => "reusing an old gradient",
            Self::TooFewSteps => "stopping a step early",
            Self::TooManySteps => "taking a step too many",
            Self::InPlace => "updating one coordinate from the other's new value",
            Self::ValueForSlope => "using f in place of its slope",
            Self::JumpedToMinimum => "giving the minimum instead of the step",
            Self::FixedRate => "keeping the first rate throughout",
            Self::CounterOff => "starting the step counter at the wrong number",
            Self::PointForValue => "giving the point instead of f there",
            Self::PowerRule => "not bringing the exponent down",
            Self::ChainRule => "dropping the inner derivative",
            Self::NotInverted => "multiplying by the curvature instead of dividing",
            Self::RootFinding => "using Newton's rule for roots",
            Self::DiagonalOnly => "ignoring the Hessian's cross terms",
            Self::NoMomentum => "leaving out the momentum",
            Self::LookAhead => "mixing up the heavy ball and Nesterov",
            Self::NoShrink => "never shrinking the rate",
            Self::AnyDecrease => "accepting any decrease",
            Self::OneOverC => "taking 1/c as the limit",
            Self::CoefficientForCurvature => "taking the coefficient as the curvature",
            Self::SmallestCurvature => "using the smallest curvature",
            Self::ClosedEnd => "including the end of the range",
            Self::MissedPoint => "missing a critical point",
            Self::ExtraPoint => "listing a point that is not critical",
            Self::MinMaxSwapped => "swapping minimum and maximum",
            Self::FlatMeansMinimum => "taking a flat point for a minimum",
            Self::SingularDecided => "deciding when the test is silent",
            Self::SignFlipped => "taking a positive slope as downhill",
            Self::LevelAsDescent => "counting a level direction as descent",
            Self::NoFactorial => "leaving out the factorials",
            Self::OrderTooLow => "stopping a term early",
            Self::NoFactorTwo => "dropping the factor 2",
        }
    }
}
