"""Where the hosts keep their user-level configuration."""

import os
from collections.abc import Iterable

from engram_lint.loading.survey import SHARED_FOLDER
from engram_lint.model.host import Host, UserFolder
from engram_lint.repository.paths import real, variable, with_home


def user_folders(hosts: Iterable[Host]) -> dict[str, str]:
    """By host id, and under "agents" the folder that hosts share."""
    folders = {host.id: _path_of(host.user_folder) for host in hosts if host.user_folder}
    return folders | {"agents": _path_of(UserFolder(SHARED_FOLDER))}


def _path_of(folder: UserFolder) -> str:
    if folder.variable and variable(folder.variable):
        return real(variable(folder.variable))
    parent = with_home("~")
    if folder.parent_variable and variable(folder.parent_variable):
        parent = variable(folder.parent_variable)
    elif folder.in_config_folder:
        parent = variable("APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME") or os.path.join(parent, ".config")
    return real(os.path.join(parent, folder.name))
