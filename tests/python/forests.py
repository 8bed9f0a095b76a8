from rocwood import RocForestClassifier


def forest(**parameters):
    """A quick, seeded forest."""
    return RocForestClassifier(**{"n_estimators": 40, "random_state": 0, **parameters})
