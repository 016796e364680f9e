from functools import partial

import pytest
from rooms import kitchen_task


@pytest.fixture
def task_from(tmp_path):
    return partial(kitchen_task, tmp_path)
