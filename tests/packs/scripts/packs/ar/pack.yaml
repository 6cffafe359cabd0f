name: Arabic
