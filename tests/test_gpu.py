"""The GPU's model. Where there is no GPU, a software driver for Vulkan computes on the CPU."""

import sys

import pytest
from conftest import articles, tags_of, texts, write

from graphcat import Progress, Tagger
from graphcat.embedding.encoder import Encoder
from graphcat.embedding.models import ENGLISH_MODEL


@pytest.fixture
def vulkan(monkeypatch):
    monkeypatch.setenv("ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER", "1")


@pytest.mark.gpu
def test_a_batch_gives_each_text_nearly_the_cpus_vector(vulkan):
    given = ["Rocket", *(article["text"] for article in articles()[:3]), "A short question?"]
    gpu, cpu = (Encoder(ENGLISH_MODEL, "en", Progress(), device) for device in ("gpu", "cpu"))
    together = gpu.documents(given)
    assert gpu.load()._session.get_providers()[0] == "WebGpuExecutionProvider"
    assert together[0] == pytest.approx(gpu.documents(given[:1])[0], abs=1e-4)
    assert (together * cpu.documents(given)).sum(axis=1).min() > 0.97


@pytest.mark.gpu
def test_the_device_is_an_option_that_is_remembered(vulkan, ws, cli):
    given = texts(a="The probe reached orbit.", b="Whisk the eggs.", c="A late goal won it.")
    ws.run(write("topics.txt", "Space\nCooking\nFootball\n"), given)
    before = tags_of(ws)
    assert "Scored 3" in cli("classify", "--device", "gpu").stderr
    assert "--device gpu" in cli("classify").stderr and ws.classify().scored == 0
    assert tags_of(ws) == before and len(ws.embed("orbit")) == 384
    ws.tagger().save("model")
    assert Tagger.load("model").encoder_.device == "gpu"
    cli("classify", "--device", "cpu")
    assert tags_of(ws) == before


def test_a_missing_extra_gives_the_install_command_and_changes_nothing(tagged, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime_ep_webgpu", None)
    assert "--extra gpu" in cli("classify", "--device", "gpu", code=1).stderr
    assert tagged.options().device == "cpu" and tagged.classify().scored == 0
