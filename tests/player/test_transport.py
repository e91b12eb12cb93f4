from gdviz.player.transport import Transport


def transport_at(plays=0):
    clock = [0.0]
    transport = Transport(plays, now=lambda: clock[0])
    transport.load([1] * 99 + [26], fps=25)  # five seconds
    return transport, clock


def test_it_keeps_real_time_by_dropping_frames_and_then_loops():
    transport, clock = transport_at()
    for clock[0], frame in [(0.0, 0), (1.01, 25), (3.01, 75), (4.9, 99), (5.05, 1)]:
        assert transport.frame() == frame


def test_speed_and_pausing_keep_the_place():
    transport, clock = transport_at()
    clock[0] = 1.01
    transport.shift_speed(1)
    clock[0] = 1.51
    transport.toggle()
    clock[0] = 100
    assert transport.frame() == 50
    transport.toggle()
    clock[0] = 100.2
    assert transport.frame() == 60


def test_a_counted_play_stops_on_the_last_frame_and_can_start_again():
    transport, clock = transport_at(plays=2)
    clock[0] = 6.01
    assert transport.frame() == 25
    clock[0] = 11
    assert (transport.frame(), transport.playing) == (99, False)
    transport.toggle()
    assert (transport.frame(), transport.playing) == (0, True)
