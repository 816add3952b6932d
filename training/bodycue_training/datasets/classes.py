"""Each data set's own classes, by its own numbers."""


def _numbered(names: str) -> dict[int | str, str]:
    return dict(enumerate(names.split(), 1))


CLASSES: dict[str, dict[int | str, str]] = {
    "kard": _numbered("""
        horizontal_arm_wave high_arm_wave two_hand_wave catch_cap high_throw draw_x draw_tick toss_paper forward_kick
        side_kick take_umbrella bend hand_clap walk phone_call drink sit_down stand_up"""),
    "florence3d": _numbered("wave drink_from_a_bottle answer_phone clap tie_lace sit_down stand_up read_watch bow"),
    "utkinect": {
        "walk": "walk",
        "sitDown": "sit_down",
        "standUp": "stand_up",
        "pickUp": "pick_up",
        "carry": "carry",
        "throw": "throw",
        "push": "push",
        "pull": "pull",
        "waveHands": "wave_hands",
        "clapHands": "clap_hands",
    },
    "msr-action3d": _numbered("""
        high_arm_wave horizontal_arm_wave hammer hand_catch forward_punch high_throw draw_x draw_tick draw_circle
        hand_clap two_hand_wave side_boxing bend forward_kick side_kick jogging tennis_swing tennis_serve golf_swing
        pick_up_and_throw"""),
    "utd-mhad": _numbered("""
        swipe_left swipe_right wave clap throw cross_arms basketball_shot draw_x draw_circle_clockwise
        draw_circle_counter_clockwise draw_triangle bowling boxing baseball_swing tennis_swing arm_curl tennis_serve
        push knock catch pick_up_and_throw jog walk sit_to_stand stand_to_sit lunge squat"""),
    "nw-ucla": {
        1: "pick_up_with_one_hand",
        2: "pick_up_with_two_hands",
        3: "drop_trash",
        4: "walk_around",
        5: "sit_down",
        6: "stand_up",
        8: "donning",
        9: "doffing",
        11: "throw",
        12: "carry",
    },
    "msr-daily-activity3d": _numbered("""
        drink eat read_book call_cellphone write_on_paper use_laptop use_vacuum_cleaner cheer_up sit_still toss_paper
        play_game lie_down_on_sofa walk play_guitar stand_up sit_down"""),
    "walking-kinect2": _numbered("walk"),
    "pku-mmd": _numbered("""
        bow brushing_hair brushing_teeth check_time cheer_up clapping cross_hands_in_front drink_water drop eat_meal
        falling giving_something_to_other_person hand_waving handshaking hopping hugging_other_person jump_up
        kicking_other_person kicking_something phone_call pat_on_back_of_other_person pickup playing_with_phone
        point_finger_at_other_person pointing_to_something punching_other_person pushing_other_person put_on_hat
        put_something_inside_pocket reading rub_hands_together salute sitting_down standing_up take_off_hat
        take_off_glasses take_off_jacket take_out_something_from_pocket taking_a_selfie tear_up_paper throw touch_back
        touch_chest touch_head touch_neck typing_on_a_keyboard use_a_fan wear_jacket wear_glasses wipe_face writing"""),
    "msrc-12": _numbered("""
        lift_outstretched_arms duck push_right goggles wind_it_up shoot bow throw had_enough change_weapon beat_both
        kick"""),
    "ntu-rgbd": _numbered("""
        drink_water eat_meal brushing_teeth brushing_hair drop pickup throw sitting_down standing_up clapping
        reading writing tear_up_paper wear_jacket take_off_jacket wear_a_shoe take_off_a_shoe wear_glasses
        take_off_glasses put_on_hat take_off_hat cheer_up hand_waving kicking_something reach_into_pocket hopping
        jump_up phone_call playing_with_phone typing_on_a_keyboard pointing_to_something taking_a_selfie check_time
        rub_hands_together nod_head_or_bow shake_head wipe_face salute put_palms_together cross_hands_in_front
        sneeze_or_cough staggering falling touch_head touch_chest touch_back touch_neck nausea_or_vomiting use_a_fan
        punching_other_person kicking_other_person pushing_other_person pat_on_back_of_other_person
        point_finger_at_other_person hugging_other_person giving_something_to_other_person touch_other_persons_pocket
        handshaking walking_towards_each_other walking_apart_from_each_other
        put_on_headphone take_off_headphone shoot_at_the_basket bounce_ball tennis_bat_swing
        juggling_table_tennis_balls hush flick_hair thumb_up thumb_down make_ok_sign make_victory_sign staple_book
        counting_money cutting_nails cutting_paper snapping_fingers open_bottle sniff squat_down toss_a_coin fold_paper
        ball_up_paper play_magic_cube apply_cream_on_face apply_cream_on_hand_back put_on_bag take_off_bag
        put_something_into_a_bag take_something_out_of_a_bag open_a_box move_heavy_objects shake_fist throw_up_cap
        hands_up cross_arms arm_circles arm_swings running_on_the_spot butt_kicks cross_toe_touch side_kick yawn
        stretch_oneself blow_nose hit_other_person_with_something wield_knife_towards_other_person
        knock_over_other_person grab_other_persons_stuff shoot_at_other_person_with_a_gun step_on_foot high_five
        cheers_and_drink carry_something_with_other_person take_a_photo_of_other_person follow_other_person
        whisper_in_other_persons_ear exchange_things_with_other_person support_somebody_with_hand
        finger_guessing_game"""),
}
