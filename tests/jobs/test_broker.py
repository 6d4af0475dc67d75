from concurrent.futures import ThreadPoolExecutor

from celery import current_app


def test_a_reader_never_meets_a_half_written_message():
    def send():
        with current_app.connection_for_write() as broker, broker.SimpleQueue("race") as queue:
            for number in range(300):
                queue.put(number)

    with (
        current_app.connection_for_read() as broker,
        broker.SimpleQueue("race", no_ack=True) as queue,
        ThreadPoolExecutor() as pool,
    ):
        sending, received = pool.submit(send), []
        while not sending.done() or queue.qsize():
            if message := queue.queue.get(no_ack=True):
                received.append(message.payload)
    assert sorted(received) == list(range(300))


def test_the_lowest_priority_is_delivered_first_and_equals_in_order():
    with current_app.connection_for_write() as broker, broker.SimpleQueue("turns") as queue:
        for name, priority in ("third", 9), ("first", 0), ("fourth", 9), ("second", 3):
            queue.put(name, priority=priority)
        received = [queue.queue.get(no_ack=True).payload for _ in range(4)]
    assert received == ["first", "second", "third", "fourth"]
