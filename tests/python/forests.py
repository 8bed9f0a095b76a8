from rocwood import RocAdditiveClassifier, RocBoostClassifier, RocForestClassifier


def forest(**parameters):
    """A quick, seeded forest."""
    return RocForestClassifier(**{"n_estimators": 40, "random_state": 0, **parameters})


def boosters(**parameters):
    """Quick, seeded boosters."""
    quick = {"n_estimators": 40, "learning_rate": 0.2, "max_leaf_nodes": 8, "random_state": 0}
    return RocBoostClassifier(**quick | parameters)


def additive(**parameters):
    return RocAdditiveClassifier(**{"n_members": 5, "random_state": 0, **parameters})
