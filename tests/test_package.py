import pipeline


def test_the_public_names_are_those_released():
    names = ["Library", "PipelineError", "Rules", "check", "difficulty", "load_config", "run", "solve"]
    assert dir(pipeline) == names
    assert all(getattr(pipeline, name).__name__ == name for name in names)
