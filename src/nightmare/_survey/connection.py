"""Reaching a Dask scheduler, and saying plainly when it cannot be reached."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from typing import Any

from nightmare._extras import require
from nightmare._rules import InputError, shown

CONNECT_SECONDS = 5
ANSWER_SECONDS = 15  # a scheduler that is silent for this long is taken to be frozen
ADDRESS_HINT = "expected an address such as tcp://HOST:8786"


def import_distributed() -> Any:
    return require("distributed", "cluster", "a survey on a cluster")


@contextlib.contextmanager
def connect(address: str) -> Iterator[Any]:
    """A client for the command, which reports a failure in one line and so turns Dask's own logging off."""
    distributed = import_distributed()
    logging.disable(logging.CRITICAL)
    try:
        check_address(distributed, address)
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        try:
            yield client
        finally:
            with contextlib.suppress(TimeoutError):  # a frozen scheduler does not say goodbye
                client.close(CONNECT_SECONDS)
    finally:
        logging.disable(logging.NOTSET)


def check_address(distributed: Any, address: str) -> None:
    """Ask who is there first. A Client waits for ever on a port that is open but silent, such as a dead tunnel."""
    import asyncio

    async def identify() -> object:
        security = distributed.Security().get_connection_args("client")
        peer = distributed.rpc(address, connection_args=security, timeout=2 * CONNECT_SECONDS)
        async with asyncio.timeout(CONNECT_SECONDS), peer:
            return (await peer.identity())["type"]

    if not address.strip():
        raise InputError(f"the scheduler's address is empty; {ADDRESS_HINT}")
    unreachable = f"cannot reach a Dask scheduler at {address}"
    try:
        role = asyncio.run(identify())
    except TimeoutError as error:
        raise InputError(f"{unreachable}: no answer in {CONNECT_SECONDS} s") from error
    except (OSError, MemoryError) as error:  # Dask reads any greeting as the length of a message
        raise InputError(f"{unreachable}: something else answers there") from error
    except Exception as error:
        raise InputError(f"{unreachable}: {error}; {ADDRESS_HINT}") from error
    if role != "Scheduler":
        raise InputError(f"{unreachable}: that is the address of a {role}")


def check_client(client: Any) -> None:
    if not isinstance(client, import_distributed().Client):
        raise InputError(f"client must be a dask.distributed.Client, not {shown(client)}")
    if client.status != "running" or client.asynchronous:
        raise InputError("client must be open, and not asynchronous")


def ask(client: Any, question: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Call one of the client's methods, which left to itself would wait for ever. It may raise TimeoutError."""
    return client.sync(lambda: question(*arguments, **options, asynchronous=True), callback_timeout=ANSWER_SECONDS)


@contextlib.contextmanager
def plain_errors(client: Any, scheduler: str) -> Iterator[None]:
    """Dask has many errors for a scheduler that has gone, down to a bare Exception, and some have other causes too."""
    try:
        yield
    except import_distributed().KilledWorker as error:
        raise ConnectionError("several workers died on one task; they may lack the memory for its grids") from error
    except TimeoutError as error:
        raise ConnectionError(f"{scheduler} has not answered for {ANSWER_SECONDS} s") from error
    except Exception as error:
        if client.status != "running" or (isinstance(error, OSError | CancelledError) and not _answers(client)):
            raise ConnectionError(f"lost {scheduler}") from error
        if isinstance(error, CancelledError):
            cause = "cancelled the survey's tasks, as a restart of the cluster does"
            raise ConnectionError(f"{scheduler} {cause}") from error
        raise


def _answers(client: Any) -> bool:
    try:
        return ask(client, client.nthreads) is not None
    except Exception:
        return False
