import numpy as np
from scipy.special import softmax
from scipy.stats import norm

from motrellis.core.features.fisher import Mixture


def textbook_vector(mixture, descriptors):
    scores = (descriptors[:, :, None] - mixture.means) / mixture.deviations
    logs = np.log(mixture.weights) + (norm.logpdf(scores) - np.log(mixture.deviations)).sum(axis=1)
    posteriors = softmax(logs, axis=1)[:, None]
    by_mean = (posteriors * scores).mean(axis=0) / np.sqrt(mixture.weights)
    by_deviation = (posteriors * (scores**2 - 1)).mean(axis=0) / np.sqrt(2 * mixture.weights)
    vector = np.concatenate([by_mean, by_deviation]).ravel()
    rooted = np.sign(vector) * np.sqrt(abs(vector))
    return rooted / np.linalg.norm(rooted)


def test_each_group_gets_the_textbook_vector_and_an_empty_one_gets_zero():
    rng = np.random.default_rng(0)
    mixture = Mixture(rng.dirichlet(np.ones(6)), rng.normal(size=(4, 6)), rng.uniform(0.5, 1.5, (4, 6)))
    descriptors, groups = rng.normal(size=(51, 4)), np.repeat([0, 2, 3], [30, 1, 20])
    vectors = mixture.fisher_vectors(descriptors, groups, 5)
    for group in 0, 2, 3:
        expected = textbook_vector(mixture, descriptors[groups == group])
        np.testing.assert_allclose(vectors[group], expected, atol=0.004)
    assert not vectors[[1, 4]].any()
