"""The sparse tables of the benchmarks: made-up documents, and Reuters' news."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer

WORDS = 150_000
WORDS_IN_A_ROW = 97  # of which 80 differ, on average


class Texts(NamedTuple):
    name: str
    train: sparse.csr_matrix
    labels: np.ndarray
    test: sparse.csr_matrix
    test_labels: np.ndarray


def zipf_counts(rows, topic, random):
    """Word r has a chance of 1 / r. One in twenty words of a positive is from the topic instead."""
    chances = np.cumsum(1 / np.arange(1, WORDS + 1))
    labels = random.random(rows) < 0.2
    words = np.searchsorted(chances, random.random((rows, WORDS_IN_A_ROW)) * chances[-1])
    on_topic = labels[:, None] & (random.random(words.shape) < 0.05)
    words[on_topic] = random.choice(topic, on_topic.sum())
    starts = np.arange(rows + 1) * WORDS_IN_A_ROW
    ones = np.ones(words.size, np.float32)
    counts = sparse.csr_matrix((ones, words.ravel(), starts), (rows, WORDS))
    counts.sum_duplicates()
    return counts, labels.astype(int)


def zipf(rows=24_000, test_rows=6_000):
    random = np.random.default_rng(0)
    topic = random.choice(np.arange(100, 5000), 300, replace=False)
    order = random.permutation(WORDS)  # as in a vocabulary, a word's place says nothing of its rank
    train, labels = zipf_counts(rows, topic, random)
    test, test_labels = zipf_counts(test_rows, topic, random)
    train, test = train[:, order].sorted_indices(), test[:, order].sorted_indices()
    weigh = TfidfTransformer().fit(train).transform
    return Texts(f"Zipf {rows:,} x {WORDS:,}", weigh(train), labels, weigh(test), test_labels)


def read_arff(path):
    """The texts and labels of a file whose rows are 'text',label."""
    rows = re.findall(r"^'(.*)',([01])$", path.read_text(), re.MULTILINE)
    texts = [re.sub(r"\\(.)", lambda m: " " if m[1] in "nrt" else m[1], text) for text, _ in rows]
    return texts, np.array([int(label) for _, label in rows])


def reuters(folder, topic):
    """`topic` is Grain or Corn, and `folder` holds the examples of Debian's weka package."""
    train, labels = read_arff(Path(folder) / f"Reuters{topic}-train.arff")
    test, test_labels = read_arff(Path(folder) / f"Reuters{topic}-test.arff")
    words = TfidfVectorizer(dtype=np.float32).fit(train)
    name = f"Reuters {topic.lower()} {len(train):,} x {len(words.vocabulary_):,}"
    return Texts(name, words.transform(train), labels, words.transform(test), test_labels)
