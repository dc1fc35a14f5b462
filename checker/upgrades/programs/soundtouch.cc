// libraries: -lSoundTouch
// Stretches sound with the most channels that the old library takes.
#include <soundtouch/SoundTouch.h>
#include <vector>

int main()
{
    const unsigned frames = 8000, channels = SOUNDTOUCH_MAX_CHANNELS - 1;
    std::vector<soundtouch::SAMPLETYPE> samples(frames * channels);
    soundtouch::SoundTouch stretcher;
    stretcher.setSampleRate(frames);
    stretcher.setChannels(channels);
    stretcher.setTempo(2);
    stretcher.putSamples(samples.data(), frames);
    stretcher.flush();
    return stretcher.receiveSamples(samples.data(), frames) != frames / 2;
}
