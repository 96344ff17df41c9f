"""The large logistic fit, written plainly in NumPy. `compare_fit.py` times it beside downhill."""

import json

import numpy as np

ROWS, COLUMNS, RIDGE, STEPS = 12_000, 5_000, 0.1, 45

random = np.random.default_rng(0)
X = random.random((ROWS, COLUMNS))
y = random.random(ROWS)


def loss(w):
    return np.logaddexp(0, -y * (X @ w)).sum() + RIDGE / 2 * (w @ w)


def gradient(w):
    with np.errstate(over="ignore"):
        return X.T @ (-y / (1 + np.exp(y * (X @ w)))) + RIDGE * w


w = np.zeros(COLUMNS)
value, g = loss(w), gradient(w)
values, norms = [value], [np.linalg.norm(g)]
for _ in range(STEPS):
    rate = 1.0
    while (tried := loss(w - rate * g)) > value - 1e-4 * rate * (g @ g):
        rate /= 2
    w = w - rate * g
    value, g = tried, gradient(w)
    values.append(value)
    norms.append(np.linalg.norm(g))

print(json.dumps({"values": values, "gradient-norms": norms, "weights": w.tolist()}))
