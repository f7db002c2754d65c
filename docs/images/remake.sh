#!/bin/sh
# Makes the demos' pictures in the manual. The survival screenshots then had their colours rounded,
# for smaller files. tutorial.png is from the tutorial's plugin:
#   shop-sim --plugin plants.py --minutes 1 --screenshot tutorial.png
set -eu
cd "$(dirname "$0")"

shop-sim --arrivals 240 --minutes 12.5 --screenshot shop-rush.png
shop-sim --minutes 43.5 --screenshot shop-quiet.png
survival-sim --seconds 17 --screenshot survival-island.png
survival-sim --scenario war --seconds 7 --screenshot survival-war.png
shop-sim --minutes 3 --arrivals 360 --record shop.gif
survival-sim --seconds 45 --record survival.gif
