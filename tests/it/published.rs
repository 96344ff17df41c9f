//! Exercises from textbooks, papers and course pages, each with where it is from.

use crate::command::{solves, solves_within};

#[test]
fn critical_points() {
    // openstax/osbooks-calculus-bundle:modules/m53613/index.cnxml#fs-id1165042710829
    solves_within(
        1e-7,
        "critical 'x^5 - 5*x^3'",
        r#""points": [{"at": [-1.7320508075688772], "class": "maximum"}, {"at": [0.0], "class": "inconclusive"}, {"at": [1.7320508075688772], "class": "minimum"}], "curve": false"#,
    );
    // openstax/osbooks-calculus-bundle:modules/m53611/index.cnxml#fs-id1165042295877
    solves_within(
        1e-7,
        "critical '12*x^5 + 45*x^4 + 20*x^3 - 90*x^2 - 120*x + 3'",
        r#""points": [{"at": [-2.0], "class": "maximum"}, {"at": [-1.0], "class": "inconclusive"}, {"at": [1.0], "class": "minimum"}], "curve": false"#,
    );
    // openstax/osbooks-calculus-bundle:modules/m53613/index.cnxml#fs-id1165043395208
    solves_within(
        1e-7,
        "critical 'sin(x)*exp(x)' --box '[[-3.141592653589793, 3.141592653589793]]'",
        r#""points": [{"at": [-0.7853981633974483], "class": "minimum"}, {"at": [2.356194490192345], "class": "maximum"}], "curve": false"#,
    );
    // openstax/osbooks-calculus-bundle:modules/m53611/index.cnxml#fs-id1165040750656
    solves_within(1e-7, "critical '(x^2 - 1)/(x^2 + 2*x - 3)'", r#""points": [], "curve": false"#);
    // student transcription of IITM MLF Quiz 2 papers with keys, 16 Mar 2025 Q10
    solves_within(
        1e-7,
        "critical 'exp(x^2 - 8*x + 15)'",
        r#""points": [{"at": [4.0], "class": "minimum"}], "curve": false"#,
    );
    // openstax/osbooks-calculus-bundle:modules/m53942/index.cnxml#fs-id1167794172444
    solves_within(
        1e-7,
        "critical 'y*exp(x) - exp(y)'",
        r#""points": [{"at": [0.0, 0.0], "class": "saddle"}], "curve": false"#,
    );
    // openstax/osbooks-calculus-bundle:modules/m53942/index.cnxml#fs-id1167793609417
    solves_within(
        1e-7,
        "critical '15*x^3 - 3*x*y + 15*y^3'",
        r#""points": [{"at": [0.0, 0.0], "class": "saddle"}, {"at": [0.06666666666666667, 0.06666666666666667], "class": "minimum"}], "curve": false"#,
    );
    // arechnitzer/CLP3:latex/problembook/problems/prob_s2.9.tex (question 4)
    solves("critical '(y^2 - x^2)^2'", r#""curve": true"#);
    // arechnitzer/CLP3:latex/problembook/problems/prob_s2.9.tex (question 34)
    solves_within(
        1e-7,
        "critical '2*x + 4*y + 1/(x*y)'",
        r#""points": [{"at": [1.0, 0.5], "class": "minimum"}], "curve": false"#,
    );
    // arechnitzer/CLP3:latex/problembook/problems/prob_s2.9.tex (question 13)
    solves_within(
        1e-7,
        "critical '(x + y)*exp(-x^2 - y^2)'",
        r#""points": [{"at": [-0.5, -0.5], "class": "minimum"}, {"at": [0.5, 0.5], "class": "maximum"}], "curve": false"#,
    );
    // APEXCalculus/APEXCalculusPTX:ptx/sec_multi_extreme_values.ptx#ex-multi-extreme-values-classify-critical-9
    solves_within(
        1e-7,
        "critical 'sqrt(16 - (x - 3)^2 - y^2)'",
        r#""points": [{"at": [3.0, 0.0], "class": "maximum"}], "curve": false"#,
    );
    // anton-petrunin/calc3book:mult-functions.tex (Corral, Vector Calculus)
    solves_within(
        1e-7,
        "critical '(x - 2)^4 + (x - 2*y)^2'",
        r#""points": [{"at": [2.0, 1.0], "class": "inconclusive"}], "curve": false"#,
    );
    // anton-petrunin/calc3book:mult-functions.tex (Corral, Vector Calculus)
    solves_within(
        1e-7,
        "critical 'x^3 - x*y - x + x*y^3 - y^4'",
        r#""points": [{"at": [-7.540962756992547, -5.595509445899434], "class": "saddle"}, {"at": [-0.6703832459238668, 0.42501465652420045], "class": "maximum"}, {"at": [0.4711356343449874, -0.39636433796318005], "class": "saddle"}], "curve": false"#,
    );
    // https://assignmentexpert.com/homework-answers/mathematics/calculus/question-334437
    solves_within(
        1e-7,
        "critical '-(x^2 - 1)^2 - (x^2*y - x - 1)^2'",
        r#""points": [{"at": [-1.0, 0.0], "class": "maximum"}, {"at": [1.0, 2.0], "class": "maximum"}], "curve": false"#,
    );
    // http://cryer.org.uk/Himmelblau%27s_function (Wikipedia mirror)
    solves_within(
        1e-7,
        "critical '(x^2 + y - 11)^2 + (x + y^2 - 7)^2'",
        r#""points": [{"at": [-3.779310253377747, -3.2831859912861696], "class": "minimum"}, {"at": [-3.0730257507643897, -0.08135304428796751], "class": "saddle"}, {"at": [-2.805118086952745, 3.131312518250573], "class": "minimum"}, {"at": [-0.2708445906673476, -0.9230385564799815], "class": "maximum"}, {"at": [-0.12796134673068008, -1.9537149802445763], "class": "saddle"}, {"at": [0.08667750455539636, 2.884254701174776], "class": "saddle"}, {"at": [3.0, 2.0], "class": "minimum"}, {"at": [3.385154183607021, 0.07385187983774928], "class": "saddle"}, {"at": [3.5844283403304917, -1.8481265269644036], "class": "minimum"}], "curve": false"#,
    );
    // https://benchmarkfcns.info/generated/benchmarkfcns.sixhumpcamel.html
    solves_within(
        1e-7,
        "critical '4*x^2 - 2.1*x^4 + x^6/3 + x*y - 4*y^2 + 4*y^4'",
        r#""points": [{"at": [-1.703606714969981, 0.7960835686726251], "class": "minimum"}, {"at": [-1.6380679841897785, -0.22867406904439408], "class": "saddle"}, {"at": [-1.6071047529201972, -0.5686514548841314], "class": "minimum"}, {"at": [-1.2960702671671092, -0.6050843880386585], "class": "saddle"}, {"at": [-1.2302298765166526, -0.16233458445899496], "class": "maximum"}, {"at": [-1.1092053368047865, 0.7682680925095399], "class": "saddle"}, {"at": [-0.08984201310031806, 0.7126564030207396], "class": "minimum"}, {"at": [0.0, 0.0], "class": "saddle"}, {"at": [0.08984201310031806, -0.7126564030207396], "class": "minimum"}, {"at": [1.1092053368047865, -0.7682680925095399], "class": "saddle"}, {"at": [1.2302298765166526, 0.16233458445899496], "class": "maximum"}, {"at": [1.2960702671671092, 0.6050843880386585], "class": "saddle"}, {"at": [1.6071047529201972, 0.5686514548841314], "class": "minimum"}, {"at": [1.6380679841897785, 0.22867406904439408], "class": "saddle"}, {"at": [1.703606714969981, -0.7960835686726251], "class": "minimum"}], "curve": false"#,
    );
    // Chinese linear algebra notes, chapter L.14, example 11
    solves_within(
        1e-7,
        "critical 'x^3 + y^2 + z^2 + 12*x*y + 2*z'",
        r#""points": [{"at": [0.0, 0.0, -1.0], "class": "saddle"}, {"at": [24.0, -144.0, -1.0], "class": "minimum"}], "curve": false"#,
    );
    // https://klkuttler.com/book/Linearalgebra/179 (exercise 25)
    solves_within(
        1e-7,
        "critical 'x^4/2 - 4*x^3 + 8*x^2 - 3*z*x^2 + 12*z*x + 2*y^2 + 4*y + 2 + z^2/2'",
        r#""points": [{"at": [0.0, -1.0, 0.0], "class": "saddle"}, {"at": [2.0, -1.0, -12.0], "class": "minimum"}, {"at": [4.0, -1.0, 0.0], "class": "saddle"}], "curve": false"#,
    );
}

#[test]
fn runs_rates_and_estimates() {
    // bhanu2006-24/iitm-bs-data:pyqs/Quiz_2/mlf/IIT_M_DIPLOMA_AN2_EXAM_QDD2_03_Dec_2023.json (question 132)
    solves_within(
        1e-6,
        "descent 'x^2 + y^2 - 4*x - 2*y + 5' --start '(3.0, 2.0)' --rate 0.1 --steps 1",
        r#""end": [2.8, 1.8]"#,
    );
    // student transcription of IITM MLF Quiz 2 papers with keys, 16 Mar 2025 Q9
    solves_within(
        1e-6,
        "descent 'x^2 + 3*y^2 - 4*x*y + 5' --start '(2.0, 3.0)' --rate 0.1 --steps 1",
        r#""end": [2.8, 2.0]"#,
    );
    // student transcription of IITM MLF Quiz 2 papers with keys, 24 Mar 2024 Q13
    solves_within(
        1e-6,
        "descent 'x^2 - 4*x + 2*y + 1' --start '(3.0, 2.0)' --rate '1/(t+1)' --first 1 --steps 2",
        r#""end": [2.0, 0.3333333333333333]"#,
    );
    // student transcription of IITM MLF Quiz 2 papers with keys, 3 Aug 2025 Q7
    solves_within(
        1e-6,
        "descent '(x - 1)^2 + (y + 2)^2' --start '(3.0, -1.0)' --rate '1/(t+1)' --first 0 --steps 2",
        r#""end": [1.0, -2.0]"#,
    );
    // d2l-ai/d2l-pytorch-colab:chapter_optimization/momentum.ipynb
    solves_within(
        1e-6,
        "descent '0.1*x^2 + 2*y^2' --start '(-5.0, -2.0)' --rate 0.4 --steps 20",
        r#""end": [-0.9434666458139828, -7.312316880125952e-5]"#,
    );
    // dsc-courses/practice.dsc40a.com:problems/fa21-final/q03.md
    solves_within(1e-6, "descent '(h - 2)^3' --start 1.0 --rate 1.0 --steps 2", r#""end": [-50.0]"#);
    // dsc-courses/practice.dsc40a.com:problems/sp24-final/sp24-final-q05.md
    solves_within(
        1e-6,
        "descent '(x1 - 3)^2 + (x1^2 - x2)^2' --start '(-1.0, 1.0)' --rate 0.5 --steps 1",
        r#""end": [3.0, 1.0]"#,
    );
    // copy of the Real Python gradient descent tutorial
    solves_within(
        1e-6,
        "descent 'v^4 - 5*v^2 - 3*v' --start 0.0 --rate 0.1 --steps 50",
        r#""end": [1.2854013303154654]"#,
    );
    // d2l-ai/d2l-pytorch-colab:chapter_optimization/momentum.ipynb
    solves_within(
        1e-6,
        "momentum '0.1*x^2 + 2*y^2' --start '(-5.0, -2.0)' --rate 0.6 --beta 0.5 --steps 20",
        r#""end": [0.0071878667372942415, 0.002553274754712074]"#,
    );
    // jlmelville/mize:docs/nesterov.html (first table; start point in tests/testthat/helper_util.R)
    solves_within(
        1e-6,
        "momentum '100*(y - x^2)^2 + (1 - x)^2' --start '(-1.2, 1.0)' --rate 0.001 --beta 0.95 --steps 6",
        r#""end": [-1.0846837553031519, 0.80755710737079]"#,
    );
    // jlmelville/mize:docs/nesterov.html (first table; start point in tests/testthat/helper_util.R)
    solves_within(
        1e-6,
        "nesterov '100*(y - x^2)^2 + (1 - x)^2' --start '(-1.2, 1.0)' --rate 0.001 --beta 0.95 --steps 6",
        r#""end": [-0.9328741276987809, 0.8779629864680488]"#,
    );
    // cs357/textbook:notes/optimization.md
    solves_within(1e-6, "newton '4*x^3 + 2*x^2 + 5*x + 40' --start 2.0 --steps 1", r#""end": [0.8269230769230769]"#);
    // d2l-ai/d2l-pytorch-colab:chapter_optimization/gd.ipynb
    solves_within(1e-6, "newton 'x*cos(0.15*pi*x)' --start 10.0 --steps 10", r#""end": [26.834132913247668]"#);
    // anton-petrunin/calc3book:mult-functions.tex (Corral, Vector Calculus)
    solves_within(
        1e-6,
        "newton 'x^3 - x*y - x + x*y^3 - y^4' --start '(-1.0, -1.0)' --steps 8",
        r#""end": [-0.05837851765533323, -1.6536079835854456]"#,
    );
    // study notes quoting Chong & Zak, Example 8.1; start point from https://math-gpt.org/problems/question/example-use-steepest-descent-method-for-3-iterations-onf-x-1-x-2-x-3-x
    solves_within(
        1e-6,
        "exact-search '(x - 4)^4 + (y - 3)^2 + 4*(z + 5)^4' --start '(4.0, 2.0, -1.0)' --steps 3",
        r#""end": [4.0, 2.9998913058724392, -5.002982739858003]"#,
    );
    // KikaXiaoYu/MAT3007_HW8_23Fall_Code:Problem_2/problem_b.txt (student output for a course assignment)
    solves_within(
        1e-4,
        "exact-search '2*x^4 + 2/3*x^3 + x^2 - 2*x^2*y + 4/3*y^2' --start '(-3.0, -3.0)' --tol 0.00001",
        r#""path": [[-3.0, -3.0], [0.06017811752963115, -2.66848070393429], [-0.23134640186507643, 0.022514859709164652], [-0.007505345658360297, 0.046764307464892234], [-0.0024184430547027594, -0.00019171656886965107], [-9.99680310277884e-6, 6.919844172034683e-5], [-2.478489919325822e-6, -2.0137228075795308e-7]], "stop": "converged""#,
    );
    // KikaXiaoYu/MAT3007_HW8_23Fall_Code:Problem_2/problem_a.py (student output for a course assignment)
    solves_within(
        1e-4,
        "backtracking '2*x^4 + 2/3*x^3 + x^2 - 2*x^2*y + 4/3*y^2' --start '(1.0, 1.0)' --rate 1 --shrink 0.5 --armijo 0.1 --tol 0.00001",
        r#""path": [[1.0, 1.0], [0.0, 0.9166666666666666], [0.0, -0.3055555555555556], [0.0, 0.10185185185185185], [0.0, -0.033950617283950615], [0.0, 0.01131687242798354], [0.0, -0.0037722908093278463], [0.0, 0.001257430269775949], [0.0, -0.0004191434232586496], [0.0, 0.00013971447441954985], [0.0, -4.657149147318329e-5], [0.0, 1.5523830491061097e-5], [0.0, -5.174610163687032e-6], [0.0, 1.7248700545623441e-6]], "stop": "converged""#,
    );
    // choij/optimization:a_k.csv (column 4, rows 2-13; parameters in A2.py; student output)
    solves_within(
        1e-6,
        "backtracking '100*(y - x^2)^2 + (1 - x)^2' --start '(-1.2, 1.0)' --rate 1 --shrink 0.9 --armijo 0.7 --steps 12",
        r#""end": [0.34963691034848443, 0.12282195103329221]"#,
    );
    // study notes quoting Chong & Zak, Example 8.4
    solves("safe-rate '4*x^2 + 2*sqrt(2)*x*y + 5*y^2'", r#""limit": 0.16666666666666666, "eigenvalues": [6.0, 12.0]"#);
    // J. T. Allison, grad_descent.m
    solves(
        "safe-rate 'x^2 + x*y + 3*y^2'",
        r#""limit": 0.3207149131818564, "eigenvalues": [1.7639320225002102, 6.23606797749979]"#,
    );
    // cs357/textbook:notes/optimization.md
    solves(
        "direction '10*x^3 - y^2 + x - 1' --at '(2.0, 2.0)' --directions '[[-121.0, 4.0]]'",
        r#""slopes": [-14657.0]"#,
    );
    // arechnitzer/CLP3:latex/problembook/problems/prob_s2.6.tex (question 24)
    solves("taylor 'exp(-x^2 + 4*y^2)' --at '(2.0, 1.0)' --order 1 --near '(1.99, 1.01)'", r#""estimate": 1.12"#);
}
