"""Sparse matrices mean what they do in SciPy, and cost what their nonzeros do."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from forests import additive, boosters, forest
from numpy.testing import assert_array_equal
from program import PROGRAM
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

import rocwood

pytestmark = pytest.mark.filterwarnings("ignore::rocwood.RocwoodWarning")


def documents(rows=300, words=400, seed=0):
    """Counts of words, as a CSR array with its indexes unsorted, some of them twice, and zeros."""
    random = np.random.default_rng(seed)
    columns = (words ** random.random((rows, 12))).astype(np.int32) - 1
    values = random.integers(-1, 4, columns.size).astype(float)
    X = sparse.csr_array((values, columns.ravel(), np.arange(rows + 1) * 12), (rows, words))
    return X, ((columns % 5 == 2).sum(axis=1) + random.normal(size=rows) > 3).astype(int)


def saved(model):
    return model._trained.model.to_bytes()


def turned(X):
    """CSC with the same disorder."""
    by_column = X.tocoo()
    order = np.argsort(by_column.col, kind="stable")[::-1]
    order = order[np.argsort(by_column.col[order], kind="stable")]
    starts = np.searchsorted(by_column.col[order], np.arange(X.shape[1] + 1))
    return sparse.csc_matrix((by_column.data[order], by_column.row[order], starts), X.shape)


def retyped(values, index=np.int32):
    def convert(X):
        X = X.copy()
        X.data = values(X.data)
        X.indices, X.indptr = X.indices.astype(index), X.indptr.astype(index)
        return X

    return convert


FORMS = {
    "csr": lambda X: X,
    "csc": turned,
    "tidy csc": lambda X: sparse.csc_array(X.toarray()),
    "coo": sparse.coo_matrix,
    "lil": lambda X: sparse.lil_array(X.toarray()),
    "float32": retyped(lambda values: (values / 7).astype(np.float32)),
    "long indexes": retyped(lambda values: values, np.int64),
    "integers": retyped(lambda values: values.astype(np.int8) * np.int8(40)),
    "booleans": retyped(lambda values: values > 0),
    "gaps": retyped(lambda values: np.where(values == 3, np.nan, values)),
    "infinities": retyped(lambda values: np.where(values == 3, np.inf, values)),
}


@pytest.mark.parametrize("convert", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_model_of_its_dense_copy(convert):
    X, y = documents()
    X = convert(X)
    dense, stored = X.toarray(), X.nnz
    model = forest(n_estimators=10).fit(X, y)
    assert saved(model) == saved(forest(n_estimators=10).fit(dense, y))
    assert_array_equal(model.predict_score(X), model.predict_score(dense))
    assert X.nnz == stored


@pytest.mark.parametrize("fill", [0, np.nan, 2])
def test_pandas_sparse_columns_keep_their_fill(fill):
    X, y = documents(words=200)
    dense = pd.DataFrame(np.where(X.toarray() == 0, fill, X.toarray())).add_prefix("w")
    frame = dense.astype(pd.SparseDtype(float, fill))
    frame["kind"] = dense["kind"] = pd.Categorical(np.arange(len(y)) % 3)
    model = forest(n_estimators=10).fit(frame, y)
    assert saved(model) == saved(forest(n_estimators=10).fit(dense, y))
    assert_array_equal(model.predict_score(frame.iloc[:, ::-1]), model.predict_score(dense))


ESTIMATORS = {
    "boosters": lambda: boosters(n_members=5, n_estimators=10, max_far=0.2),
    "additive": additive,
    "categories": lambda: forest(categorical_features=[0, 5]),
}


@pytest.mark.parametrize("make", ESTIMATORS.values(), ids=ESTIMATORS)
def test_every_method_and_result_is_that_of_the_dense_copy(make):
    (X, y), (new, new_y) = documents(), documents(seed=1)
    model = make().fit(X, y)
    assert saved(model) == saved(make().fit(X.toarray(), y))
    assert model.evaluate(new, new_y).to_dict() == model.evaluate(new.toarray(), new_y).to_dict()
    assert model.monitor(new).to_dict() == model.monitor(new.toarray()).to_dict()
    assert_array_equal(
        model.explain(new[:9]).values.toarray(), model.explain(new[:9].toarray()).values
    )
    assert_array_equal(model.predict_score(new[[3]]), model.predict_score(new)[[3]])


def test_times_and_tuning_keep_to_the_dense_copy():
    X, y = documents(rows=150, words=300)
    when = np.random.default_rng(0).permutation(len(y))
    one, other = (forest(n_estimators=5).fit(each, y, time=when) for each in (X, X.toarray()))
    assert saved(one) == saved(other)
    tuned = rocwood.RocAutoClassifier(n_estimators=40, random_state=0)
    assert saved(tuned.fit(X, y)) == saved(tuned.fit(X.toarray(), y))


def test_monitor_watches_the_commonest_of_many_rare_words():
    (X, y), (new, _) = documents(1500, 20_000), documents(600, 20_000, seed=1)
    model = forest(n_estimators=20).fit(X, y)
    calm = model.monitor(new)
    assert all(each["status"] == "ok" for each in calm["features"])
    assert 1000 < len(calm["features"]) < 1100
    assert any("Not compared" in note for note in calm["notes"])

    new = new.tolil()
    new[:300, 42] = 3
    found = model.monitor(new)
    assert (found["features"][0]["feature"], found["features"][0]["status"]) == ("x42", "alarm")
    assert found.to_dict() == model.monitor(new.toarray()).to_dict()


def test_empty_columns_take_no_room_in_a_file_or_a_summary(tmp_path):
    X, y = documents()
    narrow = forest(n_estimators=3, max_features=20).fit(X, y)
    X.resize((len(y), 100_001))
    model = forest(n_estimators=3, max_features=20).fit(X, y)
    model.save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < 1.1 * len(saved(narrow))
    loaded = rocwood.load(tmp_path / "model")
    assert saved(loaded) == saved(model)
    assert_array_equal(loaded.predict_score(X), model.predict_score(X))
    assert_array_equal(loaded.feature_importances_[:400], narrow.feature_importances_)
    assert loaded.feature_importances_.shape == (100_001,)
    assert len(loaded.summary_["importances"]) == np.count_nonzero(loaded.feature_importances_)
    assert len(loaded.summary_["schema"]["features"]) <= 400


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda X: X.indices.put(5, 400), "row 0 has the index 400, but there are 400 columns"),
        (lambda X: X.indptr.put(5, 10**6), "301 row starts"),
    ],
)
def test_a_damaged_matrix_is_refused(damage, message):
    X, y = documents()
    damage(X)
    with pytest.raises(ValueError, match=message):
        forest().fit(X, y)


def limited(megabytes, *words):
    command = ["sh", "-c", f'ulimit -v {megabytes * 1000}; exec "$@"', "sh", *map(str, words)]
    package = str(Path(rocwood.__file__).parents[1])
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": package}
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


def test_a_libsvm_file_needs_no_dense_copy(tmp_path):
    X, y = documents(20_000, 60_000)
    X.sum_duplicates()
    X = retyped(lambda values: values)(X)
    data, saved_model = tmp_path / "words.svm", tmp_path / "model"
    dump_svmlight_file(X, y, str(data))
    train = [PROGRAM, "train", data, "--trees", 2, "--threads", 1, "-o", saved_model]
    assert limited(700, *train).returncode == 0  # the codes alone would take 1,200 MB
    scored = limited(700, PROGRAM, "predict", saved_model, data, "--threads", 1)
    scores = [float(line.split(",")[0]) for line in scored.stdout.splitlines()[1:]]
    X = X[:, : X.indices.max() + 1]
    assert scores == pytest.approx(forest(n_estimators=2).fit(X, y).predict_score(X), abs=1e-6)


def test_a_matrix_needs_no_dense_copy():
    script = """if True:
        import numpy as np, rocwood, scipy.sparse
        X = scipy.sparse.random_array((60_000, 60_000), density=2e-5, rng=0, format="csr")
        y = np.arange(60_000) % 2
        rocwood.RocForestClassifier(2, max_depth=5, n_jobs=1).fit(X, y).predict(X)
    """
    assert limited(1500, sys.executable, "-c", script).returncode == 0


def test_too_little_memory_is_said_at_once(tmp_path):
    (tmp_path / "wide.svm").write_text("1 1000000:1\n0 1:1\n")
    refusal = limited(300, PROGRAM, "train", tmp_path / "wide.svm").stderr
    assert "2 nonzeros in 1,000,000 columns need at least 601 MB" in refusal
    assert "may have 307 MB" in refusal

    header = "".join(f"@attribute a{j} {{0,1}}\n" for j in range(5000))
    (tmp_path / "levels.arff").write_text(f"@relation r\n{header}@data\n" + "{1 1}\n" * 100_000)
    refusal = limited(600, PROGRAM, "train", tmp_path / "levels.arff", "--threads", 1).stderr
    assert "5,000 columns that cannot stay sparse need at least" in refusal
