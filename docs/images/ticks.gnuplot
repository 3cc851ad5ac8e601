# Charts the table of scenes in docs/performance.md.
set terminal pngcairo size 800,360 font "sans,10"
set output "ticks.png"
set datafile separator "|"
table = '< sed -n "/^| Scene | Ticks/,/^$/p" ../performance.md | grep "^| [a-z]" | grep -v idle'
set style data histogram
set style fill solid noborder
set logscale y
set yrange [0.01:500]
set ylabel "Milliseconds a tick, on one thread"
set border 3
set tics nomirror
set grid ytics
set key top left horizontal
plot table using 4:xtic(2) title "Mean" linecolor "#2f7fd0", table using 5 title "Worst" linecolor "#a8d4f0", \
  50 title "20 ticks a second" linecolor "#a8553c" dashtype 2
