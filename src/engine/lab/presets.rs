//! Functions worth playing with, each with settings that show what it is known for.

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    /// The name and text of each field.
    pub fields: [(&'static str, &'static str); 6],
}

const fn preset(name: &'static str, [f, region, start, rate, beta, steps]: [&'static str; 6]) -> Preset {
    let fields = [("f", f), ("box", region), ("start", start), ("rate", rate), ("beta", beta), ("steps", steps)];
    Preset { name, fields }
}

pub const PRESETS: &[Preset] = &[
    preset("parabola", ["x^2", "[-2.4 2.4]", "-1.5", "0.1", "0.5", "1000"]),
    preset("bowl", ["x^2 + 2y^2", "[-2.5 2.5; -1.7 1.7]", "(-2, 1.5)", "0.1", "0.5", "1000"]),
    preset("thin valley", ["x^2 + 10y^2", "[-4.5 0.6; -1.2 1.2]", "(-4, 1)", "0.096", "0.4", "1000"]),
    preset("two valleys", ["x^4 - 4x^2 + x", "[-2.4 2.4]", "2.2", "0.01", "0.5", "1000"]),
    preset("saddle", ["x^2 - y^2", "[-2.3 2.3; -1.6 1.6]", "(-2, 0.01)", "0.1", "0.5", "1000"]),
    preset("quartic", ["x^4 + y^4", "[-1.5 1.5; -1.2 1.2]", "(-1.2, 0.8)", "0.05", "0.8", "1000"]),
    preset("Rosenbrock", ["(1 - x)^2 + 100(y - x^2)^2", "[-1.6 1.6; -0.4 1.6]", "(-1.2, 1)", "0.001", "0.9", "20000"]),
    preset("Himmelblau", ["(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "[-4.6 4.6; -4 4]", "(0, 0)", "0.01", "0.7", "1000"]),
];

impl Preset {
    /// Case, spaces and hyphens do not matter.
    pub fn named(name: &str) -> Option<&'static Self> {
        let letters = |text: &str| text.to_lowercase().replace([' ', '-'], "");
        PRESETS.iter().find(|preset| letters(preset.name) == letters(name))
    }
}
