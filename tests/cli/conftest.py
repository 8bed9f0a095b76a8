import pytest

pytest.register_assert_rewrite("program")

from program import make_table, run  # noqa: E402


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


@pytest.fixture(scope="session")
def payments(shared):
    return make_table(shared / "payments.csv", "payments", 4000)


@pytest.fixture(scope="session")
def new_payments(shared):
    return make_table(shared / "new.csv", "payments", 3000, seed=1)


@pytest.fixture(scope="session")
def train(payments):
    """The words of a quick training run."""
    return ["train", payments, "--label", "fraud", "--ignore", "payment_id", "--trees", "60"]


@pytest.fixture(scope="session")
def model(shared, train):
    run(*train, "--max-far", "0.02", "-o", shared / "model.rocwood")
    return shared / "model.rocwood"
