import json
import shutil


def downgrade_to_format_1(output_directory):
    """Leave the state that version 0.3.0 wrote, which does not record inputs."""
    shutil.rmtree(output_directory / ".argv/inputs")
    manifest = output_directory / ".argv/manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 1}))
