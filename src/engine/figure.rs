//! What a picture shows, as numbers. The `plot` module decides how it looks.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Class;
use crate::maths::{Expr, Function, Name, Number};

/// A point in one variable or two.
pub type Position = Vec<f64>;

/// A function with things drawn on it: a curve in one variable, contours in two, and with more, f against step.
#[derive(Clone, Debug)]
pub struct Figure {
    pub f: Function,
    /// A range for each variable. Without one, the plot frames the paths and marks.
    pub frame: Option<Vec<RangeInclusive<f64>>>,
    pub paths: Vec<Path>,
    pub marks: Vec<Mark>,
    /// Points that the frame should hold although they are not drawn, so that it stays still as steps are revealed.
    pub keep_in_view: Vec<Position>,
    /// The point that a close-up is about. The frame is centred on it, wherever the valleys are.
    pub centre: Option<Position>,
    /// Whether the axes have numbers, which they do not while an answer could be read off them.
    pub has_scale: bool,
    pub scene: Scene,
}

/// What the paths are drawn on. The paths of a fit are its weights.
#[derive(Clone, Debug)]
pub enum Scene {
    /// f itself.
    Landscape,
    /// Points (x, y). f is the fitted curve, a function of x and then of the weights.
    Scatter(Vec<[f64; 2]>),
    /// Points in the plane, each positive or not. f is their score, a function of the two features and then of the weights.
    Classes(Vec<([f64; 2], bool)>),
    /// Nothing: only the paths' values are drawn, one for each `unit`, above the `least` there can be.
    Loss { unit: &'static str, least: Option<f64> },
}

/// The iterates of one run, start first.
#[derive(Clone, Debug, Default)]
pub struct Path {
    /// For the legend, where runs share a plot.
    pub label: String,
    /// Shared, since a figure is copied for each frame and a run may have a million.
    pub points: Arc<[Position]>,
    /// f at each point.
    pub values: Arc<[f64]>,
}

#[derive(Clone, Debug)]
pub enum Mark {
    /// A point of interest, with a short label, which may be empty.
    Point { at: Position, label: String },
    /// A flat point. Its class is left out while that is still to be answered.
    Critical { at: Position, class: Option<Class>, label: String, lowest: bool },
    /// The tangent line in one variable; the gradient's arrow in two.
    Slope { at: Position },
    /// A direction asked about.
    Arrow { from: Position, along: Vec<f64>, label: String },
    /// A second curve in one variable: Newton's parabola, or a Taylor polynomial.
    Model { formula: Expr, label: String },
    /// The learner's wrong entry.
    Miss { at: Position },
}

impl Mark {
    /// The parabola that Newton's method fits at a point, from f, f′ and f″ there.
    pub fn parabola(name: &Name, at: Number, [value, slope, bend]: [Number; 3]) -> Self {
        let offset = Expr::from(name) - at.into();
        let square = Expr::from(bend / Number::integer(2)) * offset.clone().pow(2.into());
        Self::Model { formula: Expr::from(value) + Expr::from(slope) * offset + square, label: "parabola".into() }
    }

    /// The point that the mark is attached to.
    pub fn position(&self) -> Option<&Position> {
        match self {
            Self::Point { at, .. } | Self::Critical { at, .. } | Self::Slope { at } | Self::Miss { at } => Some(at),
            Self::Arrow { from, .. } => Some(from),
            Self::Model { .. } => None,
        }
    }
}

impl Figure {
    pub fn of(f: &Function) -> Self {
        Self {
            f: f.clone(),
            frame: None,
            paths: Vec::new(),
            marks: Vec::new(),
            keep_in_view: Vec::new(),
            centre: None,
            has_scale: true,
            scene: Scene::Landscape,
        }
    }
}

/// The frame that shows a box, which has a low and a high end for each variable.
pub fn frame_of(sides: &[[Number; 2]]) -> Vec<RangeInclusive<f64>> {
    sides.iter().map(|[low, high]| low.value()..=high.value()).collect()
}
