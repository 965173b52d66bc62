"""Test that py4j's tracebacks about an interrupted connection do not reach a learner."""

import logging
from unittest.mock import Mock

from py4j.clientserver import ClientServerConnection

from sparknames.course.ui.short_errors import load_ipython_extension


def test_a_broken_pipe_during_shutdown_is_hidden_and_other_errors_are_not(caplog):
    load_ipython_extension(Mock())
    connection = Mock(**{"socket.sendall.side_effect": BrokenPipeError})
    ClientServerConnection.shutdown_socket(connection, 1, 2)
    logging.getLogger("py4j.clientserver").error("Unknown command")
    assert connection.socket.sendall.called
    assert caplog.messages == ["Unknown command"]
