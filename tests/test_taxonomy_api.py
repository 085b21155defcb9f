def test_a_taxonomy_is_stored_updated_downloaded_and_removed(served):
    client, named = served.client, {"taxonomy": "pets/2"}

    def put(**body):
        return client.put("/api/taxonomies", params=named, json=body)

    assert put(paths=["Pets > Cats", "Pets > Dogs"]).json()["added"][0] == "Pets"
    text = "Pets:\n  - Cats\n  - Dogs\n  - Émus\n"
    assert put(text=text, format="yaml").json()["added"] == ["Pets > Émus"]
    assert put(paths=["Cars", "Boats"]).status_code == 409
    assert put(text=" ").status_code == put(paths=["A"], text="A").status_code == 400
    saved = client.get("/api/taxonomies/download").content.decode("utf-8")
    again = put(text=saved, format="csv").json()
    assert (again["added"], again["removed"], again["changed"]) == ([], [], [])
    assert [(t["name"], t["categories"]) for t in client.get("/api/taxonomies").json()] == [
        ("pets/2", 4)
    ]
    assert client.delete("/api/taxonomies", params=named).status_code == 204
    assert client.get("/api/taxonomies").json() == []
