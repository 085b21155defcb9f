"""What can be checked of the compose file and the image without Docker."""

import os
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import yaml
from conftest import ROOT

from graphcat import Progress
from graphcat.local_neo4j.settings import content_security_policy
from graphcat.workspace.connection import Connection

SERVICES = yaml.safe_load((ROOT / "docker/compose.yaml").read_text("utf-8"))["services"]


def test_browser_has_the_local_servers_content_security_policy():
    name = "NEO4J_dbms_security_http__static__content__security__policy__header"
    assert SERVICES["neo4j"]["environment"][name] == content_security_policy(7687)


def test_the_addresses_that_browse_prints_are_published_on_the_host():
    uri = SERVICES["graphcat"]["environment"]["GRAPHCAT_URI"]
    page, _ = Connection(None, uri, Progress()).browser()
    published = {port.rpartition(":")[0] for port in SERVICES["neo4j"]["ports"]}
    assert {urlsplit(page).netloc, urlsplit(uri).netloc} == published


@pytest.mark.skipif(sys.platform != "linux", reason="the script runs in a Linux container")
def test_files_belong_to_the_folders_owner(folder):
    if os.getuid() == 0:
        os.chown(folder, 1234, 1234)
    subprocess.run(["sh", ROOT / "docker/as-owner.sh", "touch", "export.csv"], check=True)
    assert (folder / "export.csv").stat().st_uid == folder.stat().st_uid


def test_every_port_is_published_only_on_loopback():
    ports = [port for service in SERVICES.values() for port in service.get("ports", ())]
    assert len(ports) == 3 and all(port.startswith("127.0.0.1:") for port in ports)


def test_the_cluster_publishes_no_port_and_shares_no_folder():
    for name in ("scheduler", "worker"):
        assert not {"ports", "volumes", "network_mode"} & SERVICES[name].keys()
        assert "--no-dashboard" in SERVICES[name]["entrypoint"]
