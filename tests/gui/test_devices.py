from core.cli import arguments

WHY = "GPU:7 failed, so training uses the CPU. TensorFlow reported: TensorFlow cannot use GPU:7"


def list_a_broken_gpu(monkeypatch):
    monkeypatch.setattr("core.engine.devices.gpus", lambda: ["GPU:7"])
    monkeypatch.setattr("core.engine.devices._WORTH_A_GPU", 0)
    monkeypatch.setattr("core.engine.devices.tf.config.experimental.enable_op_determinism", lambda: None)


def test_the_window_says_why_a_run_left_the_gpu(launch, monkeypatch):
    list_a_broken_gpu(monkeypatch)
    app = launch()
    app.open("xor", epochs=2)
    app.train()
    assert (app.state, app.lab.training.placed) == ("finished", "CPU")
    notice = app.find("notice")
    assert WHY in f"{notice.headline.text()} {notice.cause.text()}"


def test_the_command_line_says_so_once_and_keeps_its_output_clean(monkeypatch, capsys):
    list_a_broken_gpu(monkeypatch)
    assert arguments.run(["train", "--example", "xor", "--epochs", "2", "--json"], None) == 0
    printed = capsys.readouterr()
    assert printed.err.count(WHY) == 1 and "GPU" not in printed.out
